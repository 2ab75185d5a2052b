# frozen_string_literal: true

module RubyWarrior
  # A square of the dark tower as it was when sensed. It is not live, and has no location.
  class SensedSpace < Space
    KIND = 7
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
    def empty? = @code.nobits?(KIND | WALL)
    def wall? = @code.allbits?(WALL)
    def stairs? = @code.allbits?(STAIRS)
    def inspect = "#<#{self.class} #{self}>"
  end

  # The adapter's two kinds of senses.
  module Playout
    # By Playout's number for each kind.
    KINDS = [nil, Units::Sludge, Units::ThickSludge, Units::Archer, Units::Wizard, Units::Captive].freeze
    Abilities.named(Repertoire.instance_methods - %i[floor_size floor_contents]) # a player may name any of the classes
    MELEE = Abilities.named(%i[attack! feel])
    RANGED = Abilities.named(%i[shoot! look])
    UNIT_ABILITIES = [nil, MELEE, MELEE, RANGED, RANGED, {}.freeze].freeze
    WARRIOR_ABILITIES = Hash.new { |known, names| known[names] = Abilities.named(names.map(&:to_sym)) }

    # Senses under the released rules, read off a mirror of the whole floor.
    class OpenSenses
      attr_reader :position, :warrior

      def initialize(level, name)
        everybody = []
        @width = level['size'].first
        @floor = Floor.new(level['size'], level['stairs'], everybody, @squares = [])
        @position = Position.new(@floor, 0, 0, 0)
        @warrior = Units::Warrior.new(@position, WARRIOR_ABILITIES[level['abilities']], name)
        @bombs = []
        @news = ''
        @others = level['units'].map { |unit| place(*unit) }
        everybody.push(@warrior, *@others)
      end

      # The adjacent square, after some quarter turns clockwise.
      def feel(turns)
        way = (@facing + turns) & 3
        Space.new(@floor, @x + Position::EASTWARD[way], @y + Position::SOUTHWARD[way])
      end

      def look(turns)
        east = Position::EASTWARD[way = (@facing + turns) & 3]
        south = Position::SOUTHWARD[way]
        [Space.new(@floor, column = @x + east, row = @y + south), Space.new(@floor, column += east, row += south),
         Space.new(@floor, column + east, row + south)]
      end

      def health = @warrior.health
      def listen = @others.filter_map { |unit| unit.position&.space }

      # A state has a character for each number, counted from "0", which is byte 48: the warrior's x, y, facing and
      # health, and then news that most turns leave as it was.
      def update(state)
        news = state.byteslice(4, 64)
        read_news(news) unless news == @news
        move(state.getbyte(0) - 48, state.getbyte(1) - 48, state.getbyte(2) - 48)
        @warrior.__send__(:mirror_health, state.getbyte(3) - 48)
        @bombs.each { |unit, bomb| bomb.__send__(:tick) if unit.position }
      end

      private

      def move(column, row, facing)
        return if column == @x && row == @y && facing == @facing

        @squares[@square] = nil if @square
        @squares[@square = (row * @width) + column] = @warrior
        @position.__send__(:mirror, @x = column, @y = row, @facing = facing)
      end

      def place(kind, column, row, facing, fuse)
        abilities = fuse.zero? ? UNIT_ABILITIES[kind] : { explode!: Abilities::Explode.new(fuse + 1) }.freeze
        unit = KINDS[kind].new(Position.new(@floor, column, row, facing), abilities)
        @bombs << [unit, abilities[:explode!]] unless fuse.zero?
        @squares[(row * @width) + column] = unit
      end

      # The news is the score, in five digits, and then two numbers for each unit.
      def read_news(news)
        @warrior.__send__(:mirror_score, news.byteslice(0, 5).to_i)
        at = 3
        @others.each do |unit|
          health = news.getbyte(at += 2)
          flags = news.getbyte(at + 1)
          next if health == @news.getbyte(at) && flags == @news.getbyte(at + 1)

          update_unit(unit, health - 48 - 16, flags - 48)
        end
        @news = news
      end

      # Health is sent raised by 16. The flags are 2 for a unit that is bound, plus 1 for one that is on the floor.
      def update_unit(unit, health, flags)
        @squares[@squares.index(unit)] = nil if flags.even?
        unit.__send__(:mirror, health, flags >= 2, flags.odd?)
      end
    end

    # Senses in the dark, which hold what Playout sent for this turn and no more.
    class DarkSenses
      attr_reader :health, :distance, :floor_size, :floor_contents

      # Returns a unit that tells its kind and its bonds, but neither its health nor its position.
      def self.unit(code)
        kind = code & SensedSpace::KIND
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
        @health, @distance, @felt, @seen, @heard = state
      end
    end
  end
end
