package cli

var recoveryCommands []command
