# frozen_string_literal: true

# A Ruby Warrior player to start from. It fights what it meets, frees captives, and rests when nothing is hurting it.
# A new Player is made for each level; puts and rand are free to use.
class Player
  WAYS = %i[forward left right backward].freeze

  def play_turn(warrior)
    @warrior = warrior
    return warrior.walk! unless can?(:feel)

    # An action answers with a true value, so the first rule that acts ends the turn.
    fight || recover || free_captive || head_for_stairs || wander
    @health = warrior.health if can?(:health)
  end

  private

  # Abilities come level by level, so ask before using one.
  def can?(ability) = @warrior.respond_to?(ability)
  def way_to(question) = WAYS.find { |way| @warrior.feel(way).send(question) }

  def fight
    way = way_to(:enemy?)
    @warrior.attack!(way) if way
  end

  def recover
    @warrior.rest! if can?(:rest!) && @warrior.health.between?(@health || 0, 19)
  end

  def free_captive
    way = way_to(:captive?)
    @warrior.rescue!(way) if way
  end

  def head_for_stairs
    way = can?(:direction_of_stairs) ? @warrior.direction_of_stairs : way_to(:stairs?)
    @warrior.walk!(way) if way
  end

  def wander
    ways = WAYS.reject { |way| @warrior.feel(way).wall? }
    return @warrior.walk! if ways.include?(:forward) && (ways.size < 3 || rand < 0.7)

    can?(:pivot!) ? @warrior.pivot!(ways.sample) : @warrior.walk!(ways.sample)
  end
end
