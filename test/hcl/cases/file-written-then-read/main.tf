resource "local_file" "hosts" {
  filename = "${path.module}/hosts.txt"
  content  = "a\nb\nc"
}

data "local_file" "hosts" {
  filename   = "${path.module}/hosts.txt"
  depends_on = [local_file.hosts]
}

resource "terraform_data" "host" {
  for_each = toset(split("\n", data.local_file.hosts.content))
}

output "hosts" {
  value = keys(terraform_data.host)
}
