// Command records lets owners read and change their own data.
package main

import "petlore/shared/app"

func main() { app.StartLambda((*app.App).OwnRecords) }
