# frozen_string_literal: true

require 'checks'

# Reads all that the gem lets a player read, on this floor, where he faces east and the captive's bomb has 9 turns:
#
#   |@sS.|
#   |Caw>|
class Player
  include Checks
  Units = RubyWarrior::Units

  def play_turn(warrior)
    @turn = (@turn || 0) + 1
    steps = [%i[spaces answers kinds powers own_unit position floor refusals bind], [:bound], [:freed], [:rescued]]
    steps.fetch(@turn - 1, []).each { |step| send(step, warrior) }
  end

  def spaces(warrior)
    same [RubyWarrior::Turn, RubyWarrior::Space], [warrior.class, warrior.feel.class]
    same false, warrior.feel == warrior.feel(:forward)
    same [true, false, true], (%i[player? golem? warrior?].map { |ask| me(warrior).position.space.send(ask) })
    same [[0, -3], ' ', 'wall'], (%i[location character to_s].map { |ask| warrior.look(:left).last.send(ask) })
  end

  def answers(warrior)
    ask = ->(space) { [space.enemy?, space.captive?, space.ticking?] }
    same [nil, nil, nil], ask[warrior.look.last]
    same [true, nil, false], ask[warrior.feel]
    same [false, true, true], ask[warrior.feel(:right)]
  end

  def kinds(warrior)
    units = warrior.listen.map(&:unit)
    same [Units::Captive, Units::Sludge, Units::ThickSludge, Units::Archer, Units::Wizard], units.map(&:class)
    same [true, Units::Base], [units[2].is_a?(Units::Sludge), Units::Golem.superclass]
    same ['Thick Sludge', 'Thick Sludge', 'S'], (%i[name to_s character].map { |ask| units[2].send(ask) })
  end

  def powers(warrior)
    units = warrior.listen.map(&:unit)
    same [[1, 12, 24, 7, 3]] * 2, [units.map(&:health), units.map(&:max_health)]
    same [0, 3, 3, 0, 0], units.map(&:attack_power)
    same [3, 11], (units.filter_map { |unit| unit.shoot_power if unit.respond_to?(:shoot_power) })
  end

  def own_unit(warrior)
    unit = me(warrior)
    same ['Warrior', '@', 20, 0, self, false, 5, 3, true],
         (%i[name character health score player has_golem? attack_power shoot_power alive?].map do |ask|
            unit.send(ask)
          end)
    same [true, %i[attack! feel]], [unit.abilities.key?(:walk!), warrior.feel.unit.abilities.keys]
  end

  def position(warrior)
    at = warrior.feel.unit.position
    corner = at.floor.space(3, 1)
    same [:west, true, [0, 1], [-1, -1]],
         [at.direction, at.at?(1, 0), at.relative_space(1, -1).location, at.translate_offset(2, 1)]
    same [3, 3, :east], [at.distance_of(corner), at.distance_from_stairs, at.direction_of(corner)]
    same %i[right backward backward],
         [at.relative_direction(:north), at.relative_direction_of(corner), at.relative_direction_of_stairs]
  end

  def floor(warrior)
    floor = me(warrior).position.floor
    same [4, 2, [3, 1], 6, 5],
         [floor.width, floor.height, floor.stairs_location, floor.units.size, floor.other_units.size]
    same " ----\n|@sS |\n|Caw>|\n ----\n", floor.character
    same ['>', 'nothing', true], (%i[character to_s empty?].map { |ask| floor.stairs_space.send(ask) })
  end

  def refusals(warrior)
    unit = me(warrior)
    changes = { unit => %i[health= position= take_damage bind unbind earn_points add_abilities name= say perform_turn],
                unit.position => %i[move rotate], unit.position.floor => %i[add], bomb(warrior) => %i[time=] }
    changes.each do |target, names|
      names.each { |name| raises(StandardError, "##{name} would change the game") { target.send(name, 1) } }
    end
  end

  def bind(warrior)
    @kept = warrior.feel
    @captive = warrior.feel(:right).unit
    same [9, nil], [bomb(warrior).time, warrior.action]
    same [%i[bind! forward]] * 3, [warrior.bind!(:forward), warrior.action, warrior.instance_variable_get(:@action)]
    raises(RuntimeError, 'Only one action') { warrior.walk! }
    same true, warrior.feel.enemy?
  end

  def bound(warrior)
    same [false, true, 's', 8], [@kept.enemy?, @kept.captive?, @kept.character, bomb(warrior).time]
    same [:attack!], warrior.attack!
  end

  def freed(warrior)
    same [true, false, 7, 17], [@kept.enemy?, @kept.captive?, @kept.unit.health, warrior.health]
    warrior.rescue!(:right)
  end

  def rescued(warrior)
    same [false, nil, 20], [@captive.alive?, @captive.position, me(warrior).score]
    same true, warrior.feel(:right).empty?
    puts 'all read'
  end

  def me(warrior) = warrior.feel.unit.position.floor.units.first
  def bomb(warrior) = warrior.feel(:right).unit.abilities[:explode!]
end
