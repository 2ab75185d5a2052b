# frozen_string_literal: true

module Status
  GREETING = 'hello'
end
