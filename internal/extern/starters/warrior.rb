# frozen_string_literal: true

# A Ruby Warrior player to start from. It fights what it meets, frees captives, and rests when nothing is hurting it.
# A new Player is made for each level; puts and rand are free to use.
class Player
  DIRECTIONS = %i[forward left right backward].freeze

  def play_turn(warrior)
    # Abilities come level by level, so ask before using one.
    return warrior.walk! unless warrior.respond_to?(:feel)

    enemy = DIRECTIONS.find { |direction| warrior.feel(direction).enemy? }
    captive = DIRECTIONS.find { |direction| warrior.feel(direction).captive? }
    if enemy then warrior.attack!(enemy)
    elsif needs_rest?(warrior) then warrior.rest!
    elsif captive then warrior.rescue!(captive)
    else explore(warrior)
    end
    @health = warrior.health if warrior.respond_to?(:health)
  end

  private

  def needs_rest?(warrior)
    warrior.respond_to?(:rest!) && warrior.health < 20 && warrior.health >= (@health || 0)
  end

  def explore(warrior)
    return warrior.walk!(warrior.direction_of_stairs) if warrior.respond_to?(:direction_of_stairs)

    open = DIRECTIONS.reject { |direction| warrior.feel(direction).wall? }
    stairs = open.find { |direction| warrior.feel(direction).stairs? }
    return warrior.walk!(stairs || :forward) if stairs || open.include?(:forward) && (open.size < 3 || rand < 0.7)

    warrior.respond_to?(:pivot!) ? warrior.pivot!(open.sample) : warrior.walk!(open.sample)
  end
end
