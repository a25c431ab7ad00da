# A domain that can neither send nor receive mail.
output "record_sets" {
  value = {
    "@ MX"             = { values = ["0 ."] }
    "@ TXT"            = { values = ["v=spf1 -all"] }
    "_dmarc TXT"       = { values = ["v=DMARC1; p=reject"] }
    "*._domainkey TXT" = { values = ["v=DKIM1; p="] }
  }
}
