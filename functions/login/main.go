// Command login exchanges a WeChat login code for a token.
package main

import "petlore/shared/app"

func main() { app.StartLambda((*app.App).Login) }
