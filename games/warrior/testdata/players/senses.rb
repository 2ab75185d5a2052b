# frozen_string_literal: true

require 'json'

# Prints every sense that it owns, in the form of the gem's recorded games.
class Player
  WAYS = %i[forward right backward left].freeze
  FLAGS = { 'W' => :wall?, '_' => :empty?, '>' => :stairs?, 'E' => :enemy?, 'C' => :captive?, 'T' => :ticking? }.freeze

  def play_turn(warrior)
    senses = direct_senses(warrior).merge(senses_of_units(warrior)).select { |name, _| warrior.respond_to?(name) }
    puts senses.transform_values(&:call).to_json
  end

  def direct_senses(warrior)
    {
      health: -> { warrior.health }, direction_of_stairs: -> { warrior.direction_of_stairs },
      feel: -> { record(WAYS.map { |way| warrior.feel(way) }) },
      look: -> { WAYS.map { |way| record(warrior.look(way)) } }
    }
  end

  def senses_of_units(warrior)
    {
      listen: -> { record(warrior.listen) },
      direction_of: -> { warrior.listen.map { |space| warrior.direction_of(space) } },
      distance_of: -> { warrior.listen.map { |space| warrior.distance_of(space) } }
    }
  end

  def record(spaces)
    spaces.map do |at|
      location = at.respond_to?(:location) ? at.location : []
      [*location, at.character, at.to_s, FLAGS.select { |_, ask| at.send(ask) }.keys.join]
    end
  end
end
