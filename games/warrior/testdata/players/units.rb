# frozen_string_literal: true

require 'json'

# Keeps the units that it met in the first turn, of which the first carries a bomb, and prints how they are now.
class Player
  def play_turn(warrior)
    me, *others = @units ||= warrior.listen.first.unit.position.floor.units
    timer = others.first.abilities[:explode!].time if others.first.alive?
    own = [*me.position.space.location, me.position.direction, me.health, me.score, timer]
    puts [own, *others.map { |unit| [unit.health, unit.alive?, unit.bound? || false] }].to_json
  end
end
