# Answer azure if an azure path joins the two red squares, and black if none does.
let networks = parts(cells(red) | cells(azure), diagonal: true)
let joined = any(networks, network => empty(cells(red) - network))
blank((1, 1), if joined then azure else black)
