id: confounding
field: statistics
concept: "Confounding"
definition: "A comparison of an outcome across levels of an exposure is confounded if and only if some third factor (1) influences which exposure the units receive, (2) also influences the outcome by a route other than that exposure, and (3) is neither held fixed nor adjusted for in the comparison. A factor that is itself caused by the exposure, or that influences just one of exposure and outcome, does not count. Judge by the causal links stated in the case, assuming no others."
positives:
  - text: "Hot weather sends people to ice-cream stalls and also into the sea, where some drown. A reporter compares raw drowning counts on days of high and low ice-cream sales."
    why: "Heat drives both sales and drownings and is left uncontrolled."
  - text: "Doctors give a new drug only to the sickest patients, whose illness makes death likelier. An audit compares overall deaths among those who got it and those who did not."
    why: "Severity determines treatment and affects death."
  - text: "A farmer spreads fertiliser on 10 plots because they are sunny, and leaves 10 shaded plots bare. Sunshine boosts yield, and she compares the two sets of harvests."
    why: "Sunshine determines fertiliser use and raises yield."
  - text: "Wealth lets families afford piano lessons, but it also buys maths coaching that lifts marks. A blogger compares the mean maths marks of all pupils with and without piano lessons."
    why: "Wealth affects lessons and, separately, marks."
  - text: "A shop schedules its banner ads for December to catch the holidays, when gift buying raises sales anyway. The owner compares takings in weeks with ads and the other weeks."
    why: "The season determines advertising and raises sales."
negatives:
  - text: "Hot weather sends people to the pool and also makes them thirsty. A kiosk tosses a coin each morning to set a high or low drink price, then compares raw sales at each price."
    why: "Weather cannot influence a price set by a coin."
  - text: "Doctors choose an inhaler by age, which also affects recovery. An audit takes only patients of exactly the same age and compares those who got it and those who did not."
    why: "The common cause, age, is held fixed."
  - text: "A farmer draws lots to water 10 of her 20 plots. Watering deepens the roots, deep roots boost yield, and she compares the harvests of the two sets of plots."
    why: "Root depth is a result of the exposure."
  - text: "Surname initials decide which pupils get a blue textbook, but have no other bearing on marks. A blogger compares the mean marks of all pupils with blue and green textbooks."
    why: "The initial influences the exposure alone."
  - text: "A shop shows its banner to visitors picked by a random number generator in December, when gift buying raises sales anyway. The owner compares their spending with the other visitors'."
    why: "The season affects spending alone, and exposure is random."
near_positives:
  - text: "In a blinded trial, a coin sends each patient to drug or placebo. Frailty makes people skip pills and also shortens life; analysts compare raw deaths between patients who took all their pills and the rest."
    why: "Frailty affects adherence, the exposure compared, and death."
  - text: "Confidence raises a clerk's sales, and it is what leads clerks to take a firm's speaking course. The firm compares mean sales of those who took the course and those who did not."
    why: "Confidence causes both attendance and sales."
  - text: "A lab puts samples in tube A on humid days and tube B on dry days, because A seals better. Room humidity shifts the meter's readings but leaves its date stamp alone; the lab compares mean readings for A and B."
    why: "Humidity determines the tube and shifts the outcome compared."
  - text: "Steep routes wear brakes faster and prompt drivers to fit ceramic pads. A fleet compares wear on ceramic and standard pads among vans matched exactly on paint colour."
    why: "Steepness drives both and matching on colour leaves it uncontrolled."
near_negatives:
  - text: "In a blinded trial, a coin sends each patient to drug or placebo. Frailty makes people skip pills and also shortens life; analysts compare raw deaths between patients allotted the drug and the rest."
    why: "The exposure compared is the allotment, which frailty cannot influence."
  - text: "Confidence raises a clerk's sales, and it is what clerks gain as a result of taking a firm's speaking course. The firm compares mean sales of those who took the course and those who did not."
    why: "Confidence is caused by the course, so it is a mediator."
  - text: "A lab puts samples in tube A on humid days and tube B on dry days, because A seals better. Room humidity shifts the meter's clock but leaves its readings alone; the lab compares mean readings for A and B."
    why: "Humidity influences the tube choice but has no other route to the readings."
  - text: "Steep routes wear brakes faster and prompt drivers to fit ceramic pads. A fleet compares wear on ceramic and standard pads among vans matched exactly on the roads they drive."
    why: "Matching on roads holds steepness fixed."
transfer_question:
  - question: "An orchestra finds that concerts with a pre-concert talk sell 30% more tickets. Managers have chosen which concerts get talks, and now want one at every concert. Plan how to decide."
    criteria: ["Names a specific factor that could drive both the choice of talks and sales", "Proposes random assignment of talks or comparison of concerts alike in that factor", "Bases the decision on that comparison instead of the raw 30%"]
    good_answer: "Managers may give talks to concerts with famous soloists, which would sell well anyway. Pair next season's concerts by soloist fame, repertoire and weekday, and toss a coin for which of each pair gets an advertised talk. Compare sales within pairs. Expand talks only if that difference covers their cost, whatever the old 30% suggested."
    empty_answer: "Confounding is always worth keeping in mind when an arts organisation reads its data. I would recruit engaging speakers, promote the talks prominently and gather audience comments after each one. A thoughtful, evidence-led rollout will build on the 30% uplift and deepen the bond between the orchestra and its community for seasons to come."
  - question: "A harbour finds that ships that take on a local pilot run aground more often than ships that do not. Captains choose whether to call one. Plan how to judge whether pilots make entry less safe."
    criteria: ["Identifies conditions that prompt calling a pilot and also cause groundings", "Compares piloted and unpiloted entries under like conditions", "Addresses unrecorded differences through a caveat or an external source of variation"]
    good_answer: "Captains probably call pilots in fog, at low tide or with deep-draught ships, all of which cause groundings. Pull those details for every entry and compare piloted with unpiloted entries that match on them. A captain's unfamiliarity with the port may go unrecorded, so also compare ships just above and below any length at which pilots are compulsory. Blame pilots only if the excess persists."
    empty_answer: "Confounding makes maritime safety a subtle subject, so the harbour needs a comprehensive response. I would chart the total groundings by year, share the figures with the pilots' association and commission refresher training. Open communication and a culture of continuous improvement will restore the confidence of captains and keep the port among the safest and best run on the coast."
compose_question:
  - question: "People who drink more coffee have more lung disease, even after adjusting for a self-reported yes/no smoking question. Using confounding and measurement error, plan a better analysis."
    criteria: ["Explains that smoking can drive both coffee intake and lung disease", "Explains that a crude or misreported smoking measure leaves part of that distortion after adjustment", "Proposes a better smoking measure or a verified non-smoker analysis"]
    good_answer: "Smoking raises coffee intake and damages lungs, so it can create the link. A yes/no answer lumps light with heavy smokers and misses those who deny it, so adjustment removes only part of the distortion. Collect pack-years and cotinine levels and adjust again, then repeat among verified never-smokers. If the link shrinks toward zero as measurement improves, smoking is the likely explanation."
    empty_answer: "Confounding and measurement error are twin challenges that every modern health study must face. I would recruit a far larger cohort with the same questionnaire, use a state-of-the-art statistical package and report narrow confidence intervals. With transparent methods and careful presentation, the findings will give coffee drinkers and their doctors the dependable guidance they have been waiting for."
  - question: "A school district sees better attendance at the 4 schools whose heads volunteered for free breakfasts than at its other 56. Using confounding and statistical power, plan next year's evaluation."
    criteria: ["Names a trait of volunteering schools that could itself raise attendance", "Assigns breakfasts to schools at random", "Sets the number of schools from a target effect and between-school variation"]
    good_answer: "Energetic heads may both volunteer and chase absences, so the current gap cannot be credited to breakfast. Pair schools on past attendance and draw lots within each pair. Choose the smallest worthwhile gain, say one point, and use past between-school variation to calculate how many schools give 80% power. Count schools rather than pupils as the units, and add districts if 60 are too few."
    empty_answer: "Confounding and statistical power are the two pillars of a convincing evaluation. I would follow the four pioneering schools closely, record which menus pupils enjoy and publish an attractive attendance dashboard every term. By engaging families and celebrating early success, the district will assemble a rich body of evidence and build lasting momentum for the breakfast programme."
