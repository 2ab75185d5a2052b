# frozen_string_literal: true

module RubyWarrior
  # The gem's settings. A player may read and set them, and only the streams have any effect.
  class Config
    DEFAULTS = { delay: 0.0, in_stream: $stdin, out_stream: $stdout, practice_level: nil, path_prefix: '.',
                 skip_input: nil }.freeze
    private_constant :DEFAULTS

    singleton_class.attr_accessor(*DEFAULTS.keys)

    def self.skip_input? = skip_input
    def self.reset = DEFAULTS.each { |name, value| public_send(:"#{name}=", value) }

    reset
  end

  # The gem's console. It never pauses, and standard input is empty.
  class UI
    class << self
      def puts(message) = Config.out_stream&.puts(message)
      def print(message) = Config.out_stream&.print(message)
      def gets = Config.in_stream&.gets || +''
      def ask(question) = request("#{question} [yn] ") == 'y'

      alias puts_with_delay puts

      def request(prompt)
        print(prompt)
        gets.chomp
      end

      # An option is a value, or a pair of a value and its label.
      def choose(item, options)
        chosen = options.size == 1 ? options.first : options[menu(item, options) - 1]
        chosen.is_a?(Array) ? chosen.first : chosen
      end

      private

      def menu(item, options)
        options.each.with_index(1) { |option, n| puts("[#{n}] #{option.is_a?(Array) ? option.last : option}") }
        request("Choose #{item} by typing the number: ").to_i
      end
    end
  end
end
