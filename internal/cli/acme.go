package cli

var hookCommands []command
