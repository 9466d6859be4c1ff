# Writes the example tables from the R packages that publish them. Run it in this folder.
save <- function(table, name) write.csv(table, name, row.names = FALSE, quote = FALSE)
yes_no <- function(x) c("no", "yes")[x + 1]

save(transform(MASS::birthwt,
  race = c("white", "black", "other")[race],
  smoke = yes_no(smoke), ht = yes_no(ht), ui = yes_no(ui)
), "birthwt.csv")

save(with(mtcars, data.frame(
  car = rownames(mtcars), mpg, horsepower = hp, weight = wt, cylinders = cyl,
  gearbox = c("automatic", "manual")[am + 1]
)), "fuel.csv")

save(with(carData::Davis, data.frame(
  sex = c(F = "female", M = "male")[as.character(sex)], weight, height,
  reported_weight = repwt, reported_height = repht
)), "weights.csv")

save(with(MASS::quine, data.frame(
  days = Days,
  background = c(A = "Aboriginal", N = "other")[as.character(Eth)],
  sex = c(F = "female", M = "male")[as.character(Sex)],
  form = Age,
  learner = c(AL = "average", SL = "slow")[as.character(Lrn)]
)), "absence.csv")

save(with(MASS::menarche, data.frame(age = Age, girls = Total, reached = Menarche)), "menarche.csv")

save(with(pscl::bioChemists, data.frame(
  articles = art, sex = tolower(fem), married = yes_no(mar == "Married"), young_children = kid5,
  department_prestige = round(phd, 3), mentor_articles = ment
)), "articles.csv")

save(with(carData::Duncan, data.frame(
  occupation = gsub(".", " ", rownames(carData::Duncan), fixed = TRUE),
  type = c(bc = "blue collar", prof = "professional", wc = "white collar")[as.character(type)],
  prestige = prestige / 100, income = income / 100, education = education / 100
)), "prestige.csv")

save(with(lme4::sleepstudy, data.frame(
  reaction = Reaction, days = Days, subject = paste0("S", Subject)
)), "sleep.csv")

save(with(survival::veteran, data.frame(
  days = time, died = yes_no(status), treatment = c("standard", "test")[trt], cell_type = celltype,
  performance = karno, age
)), "veterans.csv")

save(na.omit(with(airquality, data.frame(
  ozone = Ozone, wind = Wind, temperature = Temp
))), "ozone.csv")

save(with(ordinal::wine, data.frame(
  bitterness = rating, temperature = temp, skin_contact = contact, judge = paste0("J", judge)
)), "wine.csv")

save(data.frame(
  pea = c("round yellow", "round green", "wrinkled yellow", "wrinkled green"),
  count = c(315, 108, 101, 32)
), "peas.csv")

save(data.frame(year = c(time(LakeHuron)), level = c(LakeHuron)), "lake.csv")

data(api, package = "survey")
save(with(apistrat, data.frame(
  score = api00, free_meals = meals, learning_english = ell,
  type = c(E = "elementary", M = "middle", H = "high")[as.character(stype)], weight = round(pw, 2)
)), "schools.csv")

# These counts are in no package that R comes with.
save(data.frame(
  sex = rep(c("female", "male"), each = 6), dose = 2^(0:5), moths = 20,
  killed = c(0, 2, 6, 10, 12, 16, 1, 4, 9, 13, 18, 20)
), "moths.csv")

save(with(MASS::oats, data.frame(
  yield = Y, variety = sub(".", " ", V, fixed = TRUE),
  nitrogen = as.numeric(sub("cwt", "", N)), block = B
)), "oats.csv")
