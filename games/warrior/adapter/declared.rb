# frozen_string_literal: true

module RubyWarrior
  module Playout
    # What a player declares: its parameters, which are constants, and the files besides its own that decide its play.
    class Declared
      REQUIRE = /\b(?:require|require_relative|load)[\s(]+['"]([^'"\0]+)['"]/
      MAX_TEXT = 4096

      def initialize(path)
        @path = File.expand_path(path)
        @folder = File.dirname(@path)
        @owners = {}
        [Object, ::Player].each do |owner|
          owner.constants(false).each { |name| @owners[name.to_s] = owner if parameter?(owner, name) }
        end
        @defaults = @owners.to_h { |name, owner| [name, owner.const_get(name)] }
      end

      attr_reader :defaults

      def assign(values)
        values.each do |name, value|
          value = Float(value) if @defaults[name].is_a?(Float)
          next if @owners[name].const_get(name).eql?(value)

          @owners[name].send(:remove_const, name)
          @owners[name].const_set(name, value)
        end
      end

      def files = neighbours + data_files

      def counts? = [@path, *neighbours].any? { |file| File.binread(file).match?(/\bPlayout(\.|::)count\b/) }

      private

      def parameter?(owner, name)
        return false if name == :DATA_FILES || owner.autoload?(name)

        (owner != Object || owner.const_source_location(name)&.first == @path) && plain?(owner.const_get(name))
      end

      def plain?(value)
        case value
        when Integer then value.bit_length < 64
        when Float then value.finite?
        when String then value.encoding == Encoding::UTF_8 && value.valid_encoding? && value.size <= MAX_TEXT
        else [true, false].include?(value)
        end
      end

      # A file may be required only in the middle of a game, so the sources are searched too.
      def neighbours
        found = [@path]
        found.each { |file| found.concat(required_by(file) - found) }
        found.drop(1).sort
      end

      def required_by(file)
        names = File.read(file, mode: 'r:UTF-8').scrub.scan(REQUIRE).flatten
        paths = names.product([File.dirname(file), @folder]).map { |name, folder| File.absolute_path(name, folder) }
        paths.map { |path| path.end_with?('.rb') ? path : "#{path}.rb" }.select { |path| File.file?(path) }.uniq
      end

      def data_files
        return [] unless ::Player.const_defined?(:DATA_FILES)

        Array(::Player.const_get(:DATA_FILES)).map(&:to_s).flat_map do |name|
          found = [@folder, Dir.pwd].flat_map { |folder| matching(folder, name) }.uniq
          found.empty? ? [name] : found # Playout reports one that is missing
        end
      end

      def matching(folder, name)
        pattern = File.directory?(File.absolute_path(name, folder)) ? "#{name}/**/*" : name
        paths = Dir.glob(pattern, base: folder).map { |file| File.realpath(file, folder) }
        paths.select { |path| File.file?(path) }
      end
    end
  end
end
