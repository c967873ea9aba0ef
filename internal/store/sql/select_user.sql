SELECT currentUser()
