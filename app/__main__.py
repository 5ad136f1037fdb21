from relsift.cli import main

raise SystemExit(main())
