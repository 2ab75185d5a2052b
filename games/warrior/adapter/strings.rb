# frozen_string_literal: true

require 'set'

# The gem adds these to every string, and players may lean on them.
class String
  def camelize = split('/').map { |part| part.gsub(/(?:\A|_)(.)/) { Regexp.last_match(1).upcase } }.join('::')
  def constantize = Object.const_get(self)
  def underscore = gsub('::', '/').gsub(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/, '_').tr('-', '_').downcase
  def humanize = delete_suffix('_id').tr('_', ' ').capitalize
  def titleize = underscore.humanize.gsub(/\b(?<!')[a-z]/, &:upcase)

  def hard_wrap(width = 80)
    lines(chomp: true).map { |line| line.scan(/\S.{0,#{[width - 1, 0].max}}(?=\s|\z)|\S+/).join("\n") }.join("\n")
  end
end
