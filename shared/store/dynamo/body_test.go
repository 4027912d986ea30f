package dynamo

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"petlore/shared/store/table"
)

// lateSender answers at once, and keeps the request for a sender that is behind.
type lateSender struct{ req *http.Request }

func (s *lateSender) Do(req *http.Request) (*http.Response, error) {
	s.req = req
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("{}"))}, nil
}

func TestRequestBodyEndsCleanlyAfterTheReply(t *testing.T) {
	sender := &lateSender{}
	db := New(dynamodb.New(dynamodb.Options{
		Region: "us-east-1", BaseEndpoint: aws.String("http://127.0.0.1:0"), HTTPClient: sender,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: "fake", SecretAccessKey: "fake"}, nil
		}),
	}), "")
	if _, err := db.Query(t.Context(), table.Query{Table: table.Memories, Partition: "p"}); err != nil {
		t.Fatal(err)
	}
	if _, err := io.Copy(io.Discard, sender.req.Body); err != nil {
		t.Errorf("looking for the end of the body: %v", err)
	}
}
