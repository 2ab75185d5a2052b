# frozen_string_literal: true

# Checks for the test players. A failed one is a fault, which fails the test.
module Checks
  def same(want, got)
    raise "want #{want.inspect}, got #{got.inspect}" unless want == got
  end

  def raises(kind, words)
    yield
  rescue kind => e
    raise "want #{words.inspect} in #{e.message.inspect}" unless e.message.include?(words)
  else
    raise "want #{kind}"
  end
end
