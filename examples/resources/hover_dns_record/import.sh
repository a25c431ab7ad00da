# By name and type, where that matches one record
terraform import hover_dns_record.www example.com/www/A

# By name, type and content
terraform import hover_dns_record.mail 'example.com/@/MX/10 mx1.example.net'

# By Hover's id
terraform import hover_dns_record.www example.com/dns1234567
