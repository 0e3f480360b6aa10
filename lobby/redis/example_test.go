package redis_test

import (
	"log"
	"net/http"

	"github.com/sametick/sametick/lobby/redis"
	"github.com/sametick/sametick/server"
)

func ExampleOpen() {
	directory, err := redis.Open("redis://127.0.0.1:6379")
	if err != nil {
		log.Fatal(err)
	}
	defer directory.Close()
	node, err := server.New(server.Options{Lobbies: &server.Lobbies{}, Node: &server.Node{Directory: directory, URL: "http://127.0.0.1:7350"}})
	if err != nil {
		log.Fatal(err)
	}
	defer node.Close()
	log.Print(http.ListenAndServe("127.0.0.1:7350", node))
}
