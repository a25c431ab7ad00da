import {
  to = hover_forward.example
  id = "example.com"
}
