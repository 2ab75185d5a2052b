# frozen_string_literal: true

# A WumpusWars bot that takes many games in each message: --bot 'exec:ruby examples/bots/batch.rb'
require 'json'

$stdout.sync = true
$stdin.gets
puts JSON.generate(protocol: 1, batch: true)

generators = {}
$stdin.each_line do |line|
  answers = JSON.parse(line).map do |turn|
    generators[turn['id']] = Random.new(turn['start']['seed']) if turn['start']
    senses = turn['observation']
    verb = senses['wumpus'] && senses['arrows'].positive? ? 'shoot' : 'move'
    { action: "#{verb}:#{senses['legal_moves'].sample(random: generators[turn['id']])}" }
  end
  puts JSON.generate(answers)
end
