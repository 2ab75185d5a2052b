# frozen_string_literal: true

module RubyWarrior
  # What a unit's abilities hash holds.
  module Abilities
    # One ability of one unit. Only the warrior's turn can use it.
    class Base
      extend ReadOnly
      refuse :perform, :pass_turn
    end

    # A captive's bomb.
    class Explode < Base
      refuse :time=

      attr_reader :time

      def initialize(time = nil)
        super()
        @time = time
      end

      private

      def tick = @time -= 1
    end

    def self.named(names)
      names.to_h do |name|
        constant = name.to_s.delete('!').camelize
        const_set(constant, Class.new(Base)) unless const_defined?(constant, false)
        [name, const_get(constant, false).new]
      end.freeze
    end
  end

  # Everybody who stands on a floor.
  module Units
    # What all units can be asked.
    class Base
      extend ReadOnly
      refuse :health=, :position=, :take_damage, :bind, :unbind, :earn_points, :add_abilities,
             :say, :next_turn, :prepare_turn, :perform_turn, :play_turn

      attr_reader :health, :position, :abilities

      def initialize(position = nil, abilities = {}.freeze)
        @position = position
        @abilities = abilities
        @health = max_health
        @bound = nil
      end

      def alive? = !@position.nil?
      def bound? = @bound
      def max_health = 0
      def attack_power = 0
      def character = +'?'
      def name = self.class.name.split('::').last.titleize
      def to_s = name
      def inspect = "#<#{self.class} health=#{@health.inspect}>"

      private

      # A unit that has never been bound answers nil, and one that has been freed false.
      def mirror(health, bound, present)
        @health = health
        @bound = bound if bound || @bound
        @position = nil unless present
      end
    end

    # The player's own unit.
    class Warrior < Base
      refuse :name=, :add_golem_abilities, :base_golem

      attr_reader :score, :player

      def initialize(position = nil, abilities = {}.freeze, name = nil)
        super(position, abilities)
        @name = name
      end

      def max_health = 20
      def attack_power = 5
      def shoot_power = 3
      def character = +'@'
      def name = (@name || 'Warrior').dup
      def has_golem? = false # rubocop:disable Naming/PredicateName

      private

      def mirror_health(health) = @health = health
      def mirror_score(score) = @score = score
    end

    # Strikes whoever is next to it.
    class Sludge < Base
      def max_health = 12
      def attack_power = 3
      def character = +'s'
      def name = +'Sludge'
    end

    # A sludge that takes twice the killing.
    class ThickSludge < Sludge
      def max_health = 24
      def character = +'S'
      def name = +'Thick Sludge'
    end

    # Shoots three squares.
    class Archer < Base
      def max_health = 7
      def shoot_power = 3
      def character = +'a'
      def name = +'Archer'
    end

    # Frail, and shoots hard.
    class Wizard < Base
      def max_health = 3
      def shoot_power = 11
      def character = +'w'
      def name = +'Wizard'
    end

    # Waits to be rescued.
    class Captive < Base
      def max_health = 1
      def character = +'C'
      def name = +'Captive'
    end

    # In no level, but players name it.
    class Golem < Base
      def attack_power = 3
      def character = +'G'
    end
  end
end
