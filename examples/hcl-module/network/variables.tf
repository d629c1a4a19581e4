variable "cidr" {
  description = "The address range of the network."
  type        = string

  validation {
    condition     = can(cidrhost(var.cidr, 0))
    error_message = "The range must be in CIDR notation, such as 10.0.0.0/16."
  }
}

variable "tiers" {
  description = "Each tier gets one subnet in each zone."
  type        = map(object({ public = optional(bool, false), ports = optional(list(number), []) }))
  default     = { app = {} }
}

variable "most_zones" {
  type    = number
  default = 2
}
