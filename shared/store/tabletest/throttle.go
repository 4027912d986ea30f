package tabletest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"sync/atomic"
)

// partitionUnits is what one partition of DynamoDB takes in a second. A
// transaction costs two units for each kilobyte of each item.
const partitionUnits = 1000

// Throttled makes a stand-in refuse writes as a new table does: the first few
// transactions, in both of DynamoDB's ways, and always one that asks more of a
// partition than it takes in a second.
func Throttled(standIn http.Handler, first int64) http.Handler {
	var seen atomic.Int64
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the stand-in refuses what is cut short
		r.Body = io.NopCloser(bytes.NewReader(body))
		var req request
		if json.Unmarshal(body, &req) != nil || req.TransactItems == nil {
			standIn.ServeHTTP(w, r)
			return
		}
		refusal := reply{Type: "TransactionCanceledException", CancellationReasons: []reason{{"ThrottlingError"}}}
		switch n := seen.Add(1); {
		case n <= first/2:
			refusal = reply{Type: "ThrottlingException"}
		case n > first && !overloads(req):
			standIn.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(http.StatusBadRequest)
		_, _ = w.Write(marshal(refusal)) // the client may have left
	})
}

func overloads(req request) bool {
	units := map[string]int{}
	for _, a := range req.TransactItems {
		if a.Put != nil {
			partition := a.Put.TableName + string(a.Put.Item["pk"])
			if units[partition] += 2 * (len(a.Put.Item["data"])/1024 + 1); units[partition] > partitionUnits {
				return true
			}
		}
	}
	return false
}
