title: An unknown schema keyword is dropped under Helm 3, and refused by the others
