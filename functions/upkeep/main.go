// Command upkeep sweeps for overdue jobs and keeps memory in order.
package main

import "petlore/shared/app"

func main() { app.StartLambda((*app.App).Upkeep) }
