title: An object that was listed twice is now listed once
