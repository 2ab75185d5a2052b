# frozen_string_literal: true

# The gem's classes, as a player can read them. They mirror the state that Playout sends, and hold none of the rules.
module RubyWarrior
  # Raised by whatever would change the game behind the rules' back.
  class ReadOnlyError < StandardError; end

  # Defines the gem's changing methods, to refuse.
  module ReadOnly
    def refuse(*names)
      names.each do |name|
        define_method(name) do |*|
          raise ReadOnlyError, "#{self.class}##{name} would change the game: a player may read units and the floor, " \
                               "and changes them only through the warrior's actions"
        end
      end
    end
  end

  # A live view of one square.
  class Space
    def initialize(floor, column, row)
      @floor = floor
      @x = column
      @y = row
    end

    def unit = @floor.get(@x, @y)
    def location = [@x, @y]
    def wall? = @floor.out_of_bounds?(@x, @y)
    def stairs? = @floor.stairs_at?(@x, @y)
    def empty? = @floor.free?(@x, @y)
    def warrior? = unit.is_a?(Units::Warrior)
    def golem? = unit.is_a?(Units::Golem)
    def player? = warrior? || golem?
    def captive? = unit&.bound?
    def ticking? = unit&.abilities&.key?(:explode!)
    def character = unit&.character || (stairs? ? '>' : ' ').dup
    def to_s = unit&.to_s || (wall? ? 'wall' : 'nothing').dup
    def inspect = "#<#{self.class} #{self} at #{@x},#{@y}>"

    def enemy?
      there = unit
      there && !there.bound? && !there.is_a?(Units::Warrior)
    end
  end

  # The rectangle and who stands on it.
  class Floor
    extend ReadOnly
    refuse :add, :place_stairs, :width=, :height=, :grid=

    attr_reader :width, :height

    # The squares list the units row by row, and the adapter keeps both lists current.
    def initialize(size, stairs, everybody, squares)
      @width, @height = size
      @stairs_x, @stairs_y = stairs
      @units = everybody
      @squares = squares
    end

    def out_of_bounds?(column, row) = !(column >= 0 && row >= 0 && column < @width && row < @height)
    def get(column, row) = column >= 0 && row >= 0 && column < @width ? @squares[(row * @width) + column] : nil

    def free?(column, row)
      column >= 0 && row >= 0 && column < @width && row < @height && !@squares[(row * @width) + column]
    end

    def space(column, row) = Space.new(self, column, row)
    def stairs_at?(column, row) = column == @stairs_x && row == @stairs_y
    def stairs_location = [@stairs_x, @stairs_y]
    def stairs_space = space(@stairs_x, @stairs_y)
    def units = @units.select(&:position)
    def other_units = units.grep_v(Units::Warrior)
    def unique_units = units.uniq(&:class)
    def inspect = "#<#{self.class} #{@width}x#{@height}>"

    def character
      edge = " #{'-' * @width}\n"
      rows = Array.new(@height) { |row| "|#{Array.new(@width) { |column| space(column, row).character }.join}|\n" }
      edge + rows.join + edge
    end
  end

  # Where a unit stands, and which way it faces.
  class Position
    extend ReadOnly
    refuse :move, :rotate

    DIRECTIONS = %i[north east south west].freeze
    RELATIVE_DIRECTIONS = %i[forward right backward left].freeze
    EASTWARD = [0, 1, 0, -1].freeze
    SOUTHWARD = [-1, 0, 1, 0].freeze

    attr_reader :floor

    def initialize(floor, column, row, direction_index)
      @floor = floor
      mirror(column, row, direction_index)
    end

    def at?(column, row) = @x == column && @y == row
    def direction = DIRECTIONS[@direction_index]
    def space = Space.new(@floor, @x, @y)
    def relative_space(forward, right = 0) = Space.new(@floor, *translate_offset(forward, right))
    def distance_from_stairs = distance_of(@floor.stairs_space)
    def relative_direction(direction) = RELATIVE_DIRECTIONS[(DIRECTIONS.index(direction) - @direction_index) % 4]
    def relative_direction_of(space) = relative_direction(direction_of(space))
    def relative_direction_of_stairs = relative_direction_of(@floor.stairs_space)
    def inspect = "#<#{self.class} #{@x},#{@y} facing #{direction}>"

    def translate_offset(forward, right)
      east = EASTWARD[@direction_index]
      south = SOUTHWARD[@direction_index]
      [@x + (forward * east) - (right * south), @y + (forward * south) + (right * east)]
    end

    def distance_of(space)
      column, row = space.location
      (column - @x).abs + (row - @y).abs
    end

    def direction_of(space)
      column, row = space.location
      return column > @x ? :east : :west if (column - @x).abs > (row - @y).abs

      row > @y ? :south : :north
    end

    private

    def mirror(column, row, direction_index)
      @x = column
      @y = row
      @direction_index = direction_index
    end
  end
end
