# frozen_string_literal: true

# A player for the beginner tower's epic mode, in the style of most published ones: a few rules, tried in order.
class Player
  WAYS = %i[forward backward].freeze
  SHOOTERS = %w[Archer Wizard].freeze

  def play_turn(warrior)
    @warrior = warrior
    return_fire || fight || recover || free_captive || advance
  end

  private

  def nearest(way) = @warrior.look(way).find { |space| !space.empty? }

  def return_fire
    way = WAYS.find { |direction| SHOOTERS.include?(nearest(direction).to_s) }
    @warrior.shoot!(way) if way
  end

  def fight
    return @warrior.attack! if @warrior.feel.enemy?

    @warrior.shoot! if nearest(:forward)&.enemy?
  end

  def recover
    @warrior.rest! if @warrior.health < 12
  end

  def free_captive
    way = WAYS.find { |direction| @warrior.feel(direction).captive? }
    return @warrior.rescue!(way) if way

    @warrior.walk!(:backward) if nearest(:backward)&.captive?
  end

  def advance = @warrior.feel.wall? ? @warrior.pivot! : @warrior.walk!
end
