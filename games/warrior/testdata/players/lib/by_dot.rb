# frozen_string_literal: true

# Forwards everything to the turn.
class Warrior
  def initialize(turn)
    @turn = turn
  end

  def method_missing(name, *arguments) = @turn.send(name, *arguments)
  def respond_to_missing?(name, _private) = @turn.respond_to?(name)
end
