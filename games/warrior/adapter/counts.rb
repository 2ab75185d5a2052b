# frozen_string_literal: true

module RubyWarrior
  # A player calls Playout.count.
  module Playout
    MAX_COUNT_NAME = 80 # enough for Playout to see that a name is too long
    MAX_AMOUNT = 1e12

    # Lends the name Playout to a player that has no constant of its own by that name.
    module ShortName
      Module.prepend(self)

      def const_missing(name) = name == :Playout ? Playout : super
    end

    class << self
      # Adds to a count of this game, which reports give for wins and for losses.
      def count(name, amount = 1)
        amount = Float(amount)
        raise ArgumentError, "the amount counted for #{name.inspect} is NaN" if amount.nan?
        return if amount.zero?

        name = name.to_s[0, MAX_COUNT_NAME].encode('UTF-8', invalid: :replace, undef: :replace).scrub
        @counts ||= Hash.new(0)
        @counts[name] = (@counts[name] + amount).clamp(-MAX_AMOUNT, MAX_AMOUNT)
      end

      def forget_counts = @counts = nil

      # Returns the line of an answer, with what has been counted since the last one.
      def with_counts(line)
        return line unless (counts = @counts)

        @counts = nil
        "#{line.delete_suffix("}\n")},\"counts\":#{JSON.generate(counts)}}\n"
      end
    end
  end
end
