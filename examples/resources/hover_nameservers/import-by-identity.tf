import {
  to       = hover_nameservers.example
  identity = { domain = "example.com" }
}
