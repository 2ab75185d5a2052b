# frozen_string_literal: true

require 'ruby_warrior/ui'

RubyWarrior::Config.delay = 60 unless RubyWarrior::Config.skip_input?

# Talks through the gem's console in its first turn.
class Player
  include RubyWarrior

  def play_turn(warrior)
    @chosen ||= talk
    warrior.walk!
  end

  def talk
    UI.puts_with_delay Config.path_prefix
    UI.puts UI.ask('Go?')
    UI.print UI.choose('way', [[:left, 'Left'], :right])
    Config.out_stream = nil
    UI.puts 'unheard'
    true
  end
end
