# frozen_string_literal: true

module RubyWarrior
  # What play_turn is given. It has a method for each ability that the warrior owns, and no others.
  class Turn
    attr_reader :action

    def initialize(senses)
      @senses = senses
      @action = nil
    end

    def inspect = "#<#{self.class} action=#{@action.inspect}>"
  end

  # The adapter's own parts, kept out of the player's way.
  module Playout
    QUARTER_TURNS = Hash.new { |_, direction| raise unknown_direction(direction) }
                        .update(forward: 0, right: 1, backward: 2, left: 3).freeze

    def self.unknown_direction(direction)
      "Unknown direction #{direction.inspect}: use :forward, :backward, :left or :right."
    end

    # The abilities that are owned. As in the gem, they come before the methods that a player adds to Turn.
    module Owned
      Turn.prepend(self)
    end

    # Every ability, from which Turn is given those that are owned.
    module Repertoire
      def feel(direction = :forward) = @senses.feel(QUARTER_TURNS[direction])
      def look(direction = :forward) = @senses.look(QUARTER_TURNS[direction])
      def health = @senses.health
      def listen = @senses.listen
      def distance = @senses.distance
      def direction_of(space) = @senses.position.relative_direction_of(space)
      def direction_of_stairs = @senses.position.relative_direction_of_stairs
      def distance_of(space) = @senses.position.distance_of(space)
      def floor_size = @senses.floor_size
      def floor_contents = @senses.floor_contents

      NO_ARGUMENT = Object.new.freeze
      # The answer to Playout for each well-formed action, by its name and then its argument.
      ANSWERS = %i[walk! attack! shoot! rescue! bind! pivot! detonate! throw! rest! light!].to_h do |name|
        directions = %i[rest! light!].include?(name) ? [] : QUARTER_TURNS.keys
        answers = directions.to_h { |direction| [direction, %({"action":"#{name}:#{direction}"}\n)] }
        [name, answers.merge(NO_ARGUMENT => %({"action":"#{name}"}\n)).freeze]
      end.freeze
      IDLE = %({"action":"none"}\n)

      ANSWERS.each do |name, answers|
        define_method(name) do |*arguments|
          raise "Only one action can be performed in a turn, and #{@action.first} is already chosen." if @action

          # As in the gem a bad argument fails only after play_turn, by when the line to blame would be lost.
          @chosen_at = caller unless arguments.empty? || (arguments.size == 1 && answers.key?(arguments.first))
          @action = arguments.unshift(name)
        end
      end

      def self.grant(names)
        return if names == @granted

        @granted&.each { |name| Owned.remove_method(name) }
        @granted = names.each { |name| Owned.define_method(name, instance_method(name)) }
      end

      def self.answer(turn)
        action = turn.action or return IDLE
        answer = ANSWERS.fetch(action[0])[action.fetch(1, NO_ARGUMENT)]
        return answer if answer && action.size <= 2

        raise(*complaint(*action), turn.instance_variable_get(:@chosen_at))
      end

      def self.complaint(name, *arguments)
        most = ANSWERS[name].size > 1 ? 1 : 0
        return [RuntimeError, Playout.unknown_direction(arguments.first)] if arguments.size <= most

        [ArgumentError, "wrong number of arguments for #{name} (given #{arguments.size}, at most #{most})"]
      end
    end
  end
end
