# frozen_string_literal: true

# What a player may call besides the gem's own.
module Playout
  MAX_NAME = 80 # enough for Playout to see that a name is too long
  MAX_AMOUNT = 1e12

  class << self
    # Adds to a count of this game, which reports give for wins and for losses.
    def count(name, amount = 1)
      amount = Float(amount)
      raise ArgumentError, "the amount counted for #{name.inspect} is NaN" if amount.nan?
      return if amount.zero?

      name = name.to_s[0, MAX_NAME].encode('UTF-8', invalid: :replace, undef: :replace).scrub
      @waiting ||= Hash.new(0)
      @waiting[name] = (@waiting[name] + amount).clamp(-MAX_AMOUNT, MAX_AMOUNT)
    end

    def forget_counts = @waiting = nil

    # Returns the line of an answer, with what has been counted since the last one.
    def with_counts(line)
      return line unless (counts = @waiting)

      @waiting = nil
      "#{line.delete_suffix("}\n")},\"counts\":#{JSON.generate(counts)}}\n"
    end
  end
end
