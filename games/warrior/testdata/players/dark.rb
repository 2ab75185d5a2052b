# frozen_string_literal: true

require 'checks'

# Checks that the dark tells only what is sensed, on this floor:
#
#   |@.s.>|
#   |C...a|
class Player
  include Checks

  def play_turn(warrior)
    @turn = (@turn || 0) + 1
    [%i[briefing hearing unlit], [:lit], [:kept]].fetch(@turn - 1, []).each { |step| send(step, warrior) }
  end

  def briefing(warrior)
    same [[5, 2], { sludge: 1, archer: 1, captive: 1 }, 4],
         [warrior.floor_size, warrior.floor_contents, warrior.distance]
    same [], (%i[direction_of direction_of_stairs bind!].select { |name| warrior.respond_to?(name) })
    same 0, ObjectSpace.each_object(RubyWarrior::Floor).count
  end

  def hearing(warrior)
    same [['Sludge', true], ['Captive', false]], (warrior.listen.map { |space| [space.to_s, space.enemy?] })
    same [true, false], [warrior.feel.is_a?(RubyWarrior::Space), warrior.feel.respond_to?(:location)]
    same [RubyWarrior::Units::Captive, nil, nil], (%i[class position health].map do |ask|
                                                     warrior.feel(:right).unit.send(ask)
                                                   end)
  end

  def unlit(warrior)
    same [], warrior.look
    @kept = warrior.feel(:right)
    warrior.light!
  end

  def lit(warrior)
    same [%w[nothing Sludge nothing], %w[Captive wall wall]], (%i[forward right].map do |way|
                                                                 warrior.look(way).map(&:to_s)
                                                               end)
    warrior.rescue!(:right)
  end

  def kept(warrior)
    same [true, nil], [@kept.captive?, warrior.feel(:right).captive?]
    puts 'all read'
  end
end
