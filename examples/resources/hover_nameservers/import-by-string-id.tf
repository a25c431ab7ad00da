import {
  to = hover_nameservers.example
  id = "example.com"
}
