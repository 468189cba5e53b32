title: An object that exists with other values joins the manifests
