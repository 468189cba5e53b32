title: A Deployment becomes Recreate with rollingUpdate set to null
