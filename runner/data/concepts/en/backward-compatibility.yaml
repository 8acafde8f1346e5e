id: backward-compatibility
field: software
concept: "Backward compatibility"
definition: "A newer version of a system is backward compatible if and only if every client, input or file that was valid under the older version's documented contract still works with the newer version, without modification or extra steps by its owner, and gets the behaviour that contract promised. Reliance on undocumented behaviour is not protected, and whether the older version can handle things made for the newer one is irrelevant. Assume that nothing changes beyond what the case states."
positives:
  - text: "Version 2 of a library adds a timeout argument to its fetch function. Calls that do not pass it behave just as they did in version 1."
    why: "Existing calls keep their behaviour."
  - text: "An editor's latest release saves in a compact format, but it also opens every document from the previous release and displays it identically."
    why: "Old files work as before."
  - text: "A command-line tool renames --out to --output. The manual now lists only the latter, and typing --out remains an exact alias for it."
    why: "The old flag still does the same thing."
  - text: "A payments service launches a /v3 endpoint with different fields. Requests to /v2 get the same responses that they have always received."
    why: "Existing clients are served as before."
  - text: "A database upgrade replaces the whole storage engine. It reads existing data files directly and gives every existing query the same answer, in half the time."
    why: "Internals change while files and queries work as before."
negatives:
  - text: "Version 2 of a library adds a region argument to its connect function. Calls that do not pass it, as in the version 1 manual, raise an error."
    why: "Previously valid calls fail."
  - text: "A drawing app's latest release saves in a compact format, but it opens the previous release's files once their owners run a separate converter."
    why: "Old files need an extra step."
  - text: "A command-line tool renames its documented --dir flag to --folder. The parser now accepts only the latter, and the release notes explain this."
    why: "Scripts using the old flag break, notice or not."
  - text: "A weather service keeps its /v2 endpoint and all the same fields. The temperature, specified as Celsius until today, now arrives in Fahrenheit."
    why: "The promised meaning of a field changes."
  - text: "A database upgrade runs every existing query in half the time. Text comparisons, which the previous manual said ignore case, now distinguish it."
    why: "Valid queries return different results than promised."
near_positives:
  - text: "An update changes a list call from alphabetical to newest-first order, crashing hundreds of scripts. The previous manual said that results come in any order."
    why: "The scripts relied on something never promised."
  - text: "A game studio ships release 5 to replace release 4. Release 4 cannot load the saves from release 5, but saves carried in the other direction all load and play perfectly."
    why: "The newer release handles all old saves; the reverse is irrelevant."
  - text: "A server's spec allowed names of up to 8 characters, although it accepted 100 in practice. A patch starts rejecting any name longer than 40 characters."
    why: "Every name valid under the spec is still accepted."
  - text: "A language's new compiler makes \"await\" a keyword and refuses it as a variable name. The previous standard had listed that word as reserved for the compiler's authors to use."
    why: "Programs using the name were never valid."
near_negatives:
  - text: "An update changes a list call from alphabetical to newest-first order, crashing hundreds of scripts. The previous manual said that results come in A-to-Z name order."
    why: "A promised order is broken."
  - text: "A game studio ships release 5 to replace release 4. Release 5 cannot load saves from release 4, but saves carried in the other direction all load and play perfectly."
    why: "The newer release rejects old saves."
  - text: "A server's spec allowed names of up to 64 characters, although it accepted 100 in practice. A patch starts rejecting any name longer than 40 characters."
    why: "Valid names of 41 to 64 characters now fail."
  - text: "A language's new compiler makes \"await\" a keyword and refuses it as a variable name. The previous standard had listed that word as open for all program authors to use."
    why: "Previously valid programs are refused."
transfer_question:
  - question: "A city is replacing its metro gates to accept phone payments. Two million stored-value cards are in circulation, many used just once a year. Plan the changeover."
    criteria: ["Has the new gates accept existing cards with no action by holders", "Preserves existing balances and fare entitlements", "Tests real cards of each past issue on the new gates before rollout"]
    good_answer: "Require the new gates to read the existing cards alongside phones, with no exchange or registration. List what cards promise today, including balances, concessions and transfer discounts, and keep those rules. Test real cards from every past issue, including long-dormant ones, and compare charges with the old gates. Pilot at one station and expand once the charges match."
    empty_answer: "Backward compatibility is the watchword of any successful transport upgrade. I would choose a leading supplier, install the gates overnight and launch a lively campaign about the convenience of paying by phone. Friendly staff and clear signs will build enthusiasm, and strong project governance will deliver a modern network of which the whole city can be proud."
  - question: "A fire service wants quick-release couplings on its new hydrants. Its own engines and those of neighbouring towns carry threaded hoses that will last 20 more years. Plan the new hydrant specification."
    criteria: ["Lets existing threaded hoses connect without crews changing or adding equipment", "Preserves the flow and pressure that existing equipment relies on", "Verifies with existing hoses, including the neighbours'"]
    good_answer: "Give every new hydrant a threaded outlet to the current standard beside the quick-release one, so crews need no adapter. Require the same flow, pressure and operating nut as today. Before ordering, connect hoses from our engines and from each neighbouring town to a prototype and run them at full load. Keep the threaded outlet as long as any of those hoses is in service."
    empty_answer: "Backward compatibility should inspire the specification from its first page to its last. I would select the fastest quick-release coupling on the market, insist on corrosion-resistant materials and paint the hydrants a highly visible colour. Competitive tendering and a clear installation timetable will secure good value and show the public that the service is ready for the future."
compose_question:
  - question: "A payment API charges twice when clients retry, and thousands of installed terminals can never be updated. Using backward compatibility and idempotency, plan a fix."
    criteria: ["Stores a request key so that a retry returns the first result without a second charge", "Keeps old requests valid and their response format unchanged", "Addresses retries from old terminals without merging distinct purchases"]
    good_answer: "Add an optional request key, store it atomically with the charge and return the stored result on a repeat. Keep accepting keyless requests and answer them in the existing format. For old terminals, derive a key from the terminal ID and receipt number if that pair is unique per sale; otherwise flag suspected duplicates for refund, because equal amounts may be real purchases. Replay recorded terminal traffic to confirm this."
    empty_answer: "Backward compatibility and idempotency are the hallmarks of a mature payments platform. I would make both principles part of the team's engineering charter, add server capacity and introduce a dashboard for transaction health. Regular architecture meetings and a strong sense of ownership will steadily raise reliability, giving merchants the seamless, dependable experience they expect from a trusted partner in a competitive market."
  - question: "A team must rename a database column that 40 application servers read and write, with no downtime. Using backward compatibility and rolling deployment, plan the change."
    criteria: ["Adds the new column while keeping the old one usable by old code", "Keeps both columns consistent while servers are replaced in batches", "Drops the old column only after no running or rollback version needs it"]
    good_answer: "Add the new column as nullable and leave the old one in place, so current code keeps working. Install a trigger that copies writes in both directions, then backfill existing rows. Roll out code that uses the new name a few servers at a time, watching errors and reverting a batch if needed. Drop the trigger and old column only after all 40 have moved and the rollback window has closed."
    empty_answer: "Backward compatibility and rolling deployment are proven practices that make such changes routine. I would agree on a clear, descriptive column name, announce it to all stakeholders and run the rename at a quiet hour with senior engineers present. Good communication, updated documentation and a short retrospective will ensure a smooth transition and strengthen the team's delivery culture."
