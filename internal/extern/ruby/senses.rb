# frozen_string_literal: true

module RubyWarrior
  # A square of the dark tower as it was when sensed. It is not live, and has no location.
  class SensedSpace < Space
    WALL = 8
    STAIRS = 16
    BOUND = 32
    TICKING = 64

    undef_method :location

    # The code holds a unit's kind in its low three bits, and the flags above them.
    def initialize(code) # rubocop:disable Lint/MissingSuper
      @code = code
    end

    def unit = Playout::DarkSenses.unit(@code & ~STAIRS)
    def wall? = @code.allbits?(WALL)
    def stairs? = @code.allbits?(STAIRS)
    def inspect = "#<#{self.class} #{self}>"
  end

  module Playout
    # By Playout's number for each kind.
    KINDS = [nil, Units::Sludge, Units::ThickSludge, Units::Archer, Units::Wizard, Units::Captive].freeze
    MELEE = Abilities.named(%i[attack! feel])
    RANGED = Abilities.named(%i[shoot! look])
    UNIT_ABILITIES = [nil, MELEE, MELEE, RANGED, RANGED, {}.freeze].freeze
    WARRIOR_ABILITIES = Hash.new { |known, names| known[names] = Abilities.named(names.map(&:to_sym)) }

    # Senses under the released rules, read off a mirror of the whole floor.
    class OpenSenses
      attr_reader :position, :warrior

      def initialize(level, name)
        @squares = []
        everybody = []
        @floor = Floor.new(level['size'], level['stairs'], everybody, @squares)
        @position = Position.new(@floor, 0, 0, 0)
        @warrior = Units::Warrior.new(@position, WARRIOR_ABILITIES[level['abilities']])
        @warrior.instance_variable_set(:@name, name)
        @bombs = []
        @others = level['units'].map { |unit| place(*unit) }
        everybody.push(@warrior, *@others)
      end

      def feel(turns) = @position.next_space(turns)
      def look(turns) = @position.next_spaces(turns)
      def health = @warrior.health
      def listen = @others.filter_map { |unit| unit.position&.space }

      def update(state)
        turn, column, row, facing, health, score, units = state
        @squares[@square] = nil if @square
        update_others(units) unless units == @last_units
        @squares[@square = (row * @floor.width) + column] = @warrior
        @position.__send__(:mirror, column, row, facing)
        @warrior.__send__(:mirror, health, score)
        update_bombs(turn)
      end

      private

      def update_bombs(turn)
        @bombs.each { |unit, bomb, fuse| bomb.instance_variable_set(:@time, fuse - turn + 1) if unit.position }
      end

      def place(kind, column, row, facing, fuse)
        abilities = fuse.zero? ? UNIT_ABILITIES[kind] : { explode!: Abilities::Explode.new }.freeze
        unit = KINDS[kind].new(Position.new(@floor, column, row, facing), abilities)
        @bombs << [unit, abilities[:explode!], fuse] unless fuse.zero?
        @squares[(row * @floor.width) + column] = unit
      end

      # Each code is four times the unit's health, plus 2 if it is bound, plus 1 if it is on the floor.
      def update_others(codes)
        codes.each_with_index do |code, index|
          next if @last_units && code == @last_units[index]

          unit = @others[index]
          @squares[@squares.index(unit)] = nil if code.even? && unit.position
          unit.__send__(:mirror, code >> 2, code.allbits?(2), code.odd?)
        end
        @last_units = codes
      end
    end

    # Senses in the dark, which hold what Playout sent for this turn and no more.
    class DarkSenses
      attr_reader :health, :distance, :floor_size, :floor_contents

      # Returns a unit that tells its kind and its bonds, but neither its health nor its position.
      def self.unit(code)
        kind = code & 7
        return if kind.zero?

        (@units ||= [])[code] ||= begin
          abilities = code.allbits?(SensedSpace::TICKING) ? Abilities.named([:explode!]) : UNIT_ABILITIES[kind]
          unit = KINDS[kind].new(nil, abilities)
          unit.__send__(:mirror, nil, code.allbits?(SensedSpace::BOUND), false)
          unit.define_singleton_method(:alive?) { true }
          unit
        end
      end

      def initialize(level)
        @floor_size = level['size'].freeze
        @floor_contents = level['contents'].transform_keys(&:to_sym).freeze
      end

      def feel(turns) = SensedSpace.new(@felt[turns])
      def look(turns) = @seen.empty? ? [] : @seen[3 * turns, 3].map! { |code| SensedSpace.new(code) }
      def listen = @heard.map { |code| SensedSpace.new(code) }
      def warrior = nil

      def update(state)
        _turn, @health, @distance, @felt, @seen, @heard = state
      end
    end
  end
end
