title: A manifest deletes an env var with a patch directive
