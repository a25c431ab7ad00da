import {
  to       = hover_forward.example
  identity = { domain = "example.com" }
}
