- Nestlé
- term: Quorvia
  sounds_like: [corvia]
  weight: 2
