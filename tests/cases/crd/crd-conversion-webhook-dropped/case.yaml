title: A CRD drops its conversion webhook
