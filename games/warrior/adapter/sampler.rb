# frozen_string_literal: true

module RubyWarrior
  module Playout
    # Samples where a player spends its CPU time, for --profile cpu. Each stack gets the time since the sample before.
    class Sampler
      ITIMER_PROF = 2
      MICROSECONDS = 2000
      MAX_DEPTH = 64
      MAX_STACKS = 200 # in one answer, which keeps it within the limit on a line

      # Ruby reaches the system's timer only through Fiddle. Without either there are no samples.
      def initialize
        @stacks = Hash.new(0)
        return unless Signal.list.key?('PROF') && (@setitimer = find_setitimer)

        @last = now
        trap('PROF') { sample(caller_locations(1, MAX_DEPTH)) }
        at_exit { arm(0) }
        arm(MICROSECONDS)
      end

      def take
        @stacks.keys.first(MAX_STACKS).map do |stack|
          { stack: stack.map { |function, file, line| { function: function, file: file, line: line } },
            nanos: @stacks.delete(stack) }
        end
      end

      private

      def find_setitimer
        require 'fiddle'
        types = [Fiddle::TYPE_INT, Fiddle::TYPE_VOIDP, Fiddle::TYPE_VOIDP]
        Fiddle::Function.new(Fiddle::Handle::DEFAULT['setitimer'], types, Fiddle::TYPE_INT)
      rescue LoadError
        nil
      end

      def arm(microseconds) = @setitimer.call(ITIMER_PROF, [0, microseconds, 0, microseconds].pack('l!4'), nil)

      def now = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :nanosecond)

      # The adapter's frames are left out, unless it is the innermost.
      def sample(places)
        first, *rest = places.map { |at| [at.label, at.path.to_s.scrub, at.lineno] }
        stack = [first, *rest.reject { |_, file| file.start_with?('<playout>', '-e') }].compact
        before = @last
        @stacks[stack] += (@last = now) - before
      end
    end
  end
end
