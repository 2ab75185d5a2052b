# frozen_string_literal: true

require 'json'

module RubyWarrior
  module Playout
    # Makes require './name' find the player's neighbours from any working directory.
    module Neighbours
      class << self
        attr_accessor :folder

        def resolve(path)
          return path unless path.is_a?(String) && path.start_with?('./', '../')

          beside = File.expand_path(path, folder)
          File.file?(beside) || File.file?("#{beside}.rb") ? beside : path
        end
      end

      private

      def require(path) = super(Neighbours.resolve(path))
      def load(path, *rest) = super(Neighbours.resolve(path), *rest)
    end

    # The player's file. As in the gem's epic mode, it is run again before each level, and what it requires is not.
    class Script
      MIRRORED = ['ruby_warrior.rb',
                  *%w[config core_additions floor position space turn ui].map { "ruby_warrior/#{_1}.rb" }].freeze

      def initialize(path)
        @path = File.expand_path(path)
        $LOAD_PATH << (Neighbours.folder = File.dirname(@path))
        $LOADED_FEATURES.concat(MIRRORED) # an installed gem must not replace its mirror
        Object.include(Neighbours)
        source = File.read(@path, mode: 'rb:BOM|UTF-8').encode('UTF-8')
        @code = RubyVM::InstructionSequence.compile(source, @path, File.realpath(@path))
        # A method that wraps its own alias would call itself after a second run.
        @repeatable = !@code.disasm.b.match?(/core#set_method_alias|(mid| ):alias_method\b/)
      end

      def run
        return rerun if @loaded

        @code.eval
        @loaded = true
        return if Object.const_defined?(:Player) && ::Player.is_a?(Class)

        raise NameError, "#{@path} must define a class Player, with a method play_turn(warrior)"
      end

      private

      def rerun
        verbose = $VERBOSE
        $VERBOSE = nil # constants are set again
        @code.eval if @repeatable
      rescue StandardError
        @repeatable = false # such as a class that extends Struct.new(...), which cannot be opened twice
      ensure
        $VERBOSE = verbose
      end
    end

    # Speaks Playout's protocol for one player, one game at a time, since players keep state in globals.
    class Server
      # How most messages begin. What follows is read as it stands, which is much quicker than parsing it.
      PLAIN_TURN = '{"id":0,"observation":"'

      def initialize
        @settings, @params, @profile = JSON.parse($stdin.gets).values_at('settings', 'params', 'profile')
        @requests = $stdin.dup
        @replies = $stdout.dup
        $stdin.reopen(File::NULL)
        $stdout.reopen($stderr)
        @replies.sync = $stdout.sync = true
        trap('USR1') { warn own_frames(caller) } if Signal.list.key?('USR1')
      end

      def serve(path)
        @replies.write(guarded { welcome(path) })
        while (line = @requests.gets("\n"))
          @replies.write(Playout.with_counts(guarded { answer(line) }))
        end
      end

      private

      # A climb leaves the first run to the first level, so that what the file prints is shown.
      def welcome(path)
        @script = Script.new(path)
        srand(0)
        declared = @settings['climb'] ? {} : declare(path)
        @sampler = Sampler.new if @profile
        "#{JSON.generate(protocol: 1, setup: true, full_view: !@settings['dark'], **declared)}\n"
      end

      def declare(path)
        @script.run
        @declared = Declared.new(path)
        @declared.assign(@params) if @params
        { params: @declared.defaults, data_files: @declared.files, counts: @declared.counts? }
      end

      def answer(line)
        state = line.delete_prefix!(PLAIN_TURN)
        return respond(JSON.parse(line)) unless state || line.start_with?('{"id"')

        state ||= state_of(JSON::Parser.new(line).parse)
        @senses.update(state)
        @player.play_turn(turn = Turn.new(@senses))
        Repertoire.answer(turn)
      end

      def respond(request)
        @params = request.fetch('params', @params)
        "#{JSON.generate(samples: request['samples'] ? @sampler.take : [])}\n"
      end

      def state_of(message)
        observation = message['observation']
        return observation unless message.key?('start')

        start(message['start']['seed'], observation['level'])
        observation['state']
      end

      def start(seed, level)
        dark = level.key?('contents')
        @senses = dark ? DarkSenses.new(level) : OpenSenses.new(level, @settings['name'])
        srand(seed)
        @script.run
        Playout.forget_counts # the file is not run anew for every game
        @declared.assign(@params) if @params
        Repertoire.grant(level['abilities'] + (dark ? %w[floor_size floor_contents] : []))
        @player = ::Player.new
        @senses.warrior&.instance_variable_set(:@player, @player)
        @replies.write("\n") # the time for its constructor ends here, and that for its turn begins
      end

      def guarded
        yield
      rescue Exception => e # rubocop:disable Lint/RescueException -- exit and syntax errors end only this game
        "#{JSON.generate(error: explain(e).encode('UTF-8', invalid: :replace, undef: :replace).scrub)}\n"
      end

      def explain(error)
        first, *rest = own_frames(error.backtrace || [])
        lines = ["#{"#{first}: " if first}#{error.message} (#{error.class})"]
        rest.first(20).each { |at| lines << "  from #{at}" }
        [*lines, *hint(error)].join("\n")
      end

      def hint(error)
        return unless error.is_a?(NoMethodError) && error.name

        if error.name == :location && error.message.include?(SensedSpace.name)
          'In the dark a Space has no location.'
        elsif Repertoire.method_defined?(error.name) && error.message.include?(Turn.name)
          'The warrior does not have that ability here.'
        end
      end

      def own_frames(frames) = frames.grep_v(/\A(<playout>|<internal:|-e:)/)
    end
  end
end

RubyWarrior::Playout::Server.new.serve(ARGV.shift)
