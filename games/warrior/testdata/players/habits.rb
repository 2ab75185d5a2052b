# frozen_string_literal: true

require 'checks'
require './lib/by_dot'
require 'lib/by_load_path'
require_relative 'lib/by_dot'

module RubyWarrior
  # Reopened, with the gem's own instance variables.
  class Space
    def sludge_at = unit.is_a?(Units::Sludge) && [@x, @y]
  end
end

# A top-level name that the game must leave free, with a superclass that cannot be given twice.
class Map < Struct.new(:squares) # rubocop:disable Style/StructInheritance
end

# Does what published solutions do, on level 2 of the beginner tower.
class Player
  include Checks

  def play_turn(turn)
    warrior = Warrior.new(turn)
    check_abilities(turn)
    check_strings
    print Status::GREETING
    warrior.feel.sludge_at == [4, 0] ? warrior.attack! : warrior.walk!
    $stdout.puts " #{turn.action.first}"
  end

  def check_abilities(turn)
    same %i[action attack! feel walk!], (turn.methods - Object.instance_methods).sort
    same [false, true], [turn.respond_to?(:shoot!), turn.feel.respond_to?(:ticking?)]
    raises(NoMethodError, 'health') { turn.health }
    raises(RuntimeError, 'Unknown direction "left"') { turn.feel('left') }
  end

  def check_strings
    same [Set, 'ThickSludge', 'thick_sludge'], ['Set'.constantize, 'thick_sludge'.camelize, 'ThickSludge'.underscore]
    same ['Thick sludge', 'Thick Sludge', "a b\nc"],
         ['thick_sludge'.humanize, 'ThickSludge'.titleize, 'a b c'.hard_wrap(3)]
  end
end
